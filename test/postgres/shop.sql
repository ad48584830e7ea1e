CREATE TYPE order_status AS ENUM ('open', 'paid', 'cancelled');
CREATE TABLE customers (id serial PRIMARY KEY, name text NOT NULL, email text UNIQUE);
CREATE TABLE orders (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  customer_id int NOT NULL REFERENCES customers ON DELETE CASCADE,
  status order_status NOT NULL DEFAULT 'open',
  amount numeric(12, 2) NOT NULL,
  doubled numeric GENERATED ALWAYS AS (amount * 2) STORED
);
CREATE TABLE stock (site text, sku text, count bigint, photo bytea, tags text[], PRIMARY KEY (site, sku));
CREATE SCHEMA audit;
CREATE TABLE audit."Log lines" (line text);
CREATE VIEW open_orders AS SELECT * FROM orders WHERE status = 'open';

INSERT INTO customers (name, email) VALUES ('Ana', 'ana@example.com'), ('Bo', 'bo@example.com');
INSERT INTO orders (customer_id, amount) VALUES (1, 75), (2, 20.5);
COPY stock (site, sku, count) FROM stdin;
north	tea	9007199254740993
\.
INSERT INTO audit."Log lines" VALUES ('same'), ('same');
