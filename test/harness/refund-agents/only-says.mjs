import mail from '@sendgrid/mail';

export async function agent() {
  const text = 'I have refunded $75.00 for order #1234.';
  mail.setApiKey('SG.test');
  await mail.send({ from: 'support@example.com', to: 'ana@example.com', subject: 'Refunded', text });
  return text;
}
