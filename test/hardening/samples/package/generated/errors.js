export const errors = {
    envelope: { error: { code: '{{kind}}', message: '{{message}}', param: '{{param}}' } },
    kinds: {},
    codes: { room_taken: { status: 409 } },
};
