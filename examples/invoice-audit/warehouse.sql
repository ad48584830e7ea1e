CREATE TABLE goods_receipts (id integer PRIMARY KEY, purchase_order text NOT NULL, quantity integer NOT NULL);
CREATE TABLE contract_prices (material text PRIMARY KEY, unit_price numeric(10, 2) NOT NULL);
CREATE TABLE audits (invoice text PRIMARY KEY, verdict text NOT NULL CHECK (verdict IN ('released', 'held')));

-- All 100 bolts came, in two loads, but only 30 of the 40 valves.
INSERT INTO goods_receipts VALUES (1, '4500000001', 60), (2, '4500000001', 40), (3, '4500000002', 30);
-- Both prices rose after the orders were placed, which is why SAP blocked both invoices.
INSERT INTO contract_prices VALUES ('BOLT', 12.50), ('VALVE', 87.00);
