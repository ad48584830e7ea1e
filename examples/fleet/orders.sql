CREATE TABLE orders (id serial PRIMARY KEY, email text NOT NULL, amount numeric(12, 2) NOT NULL);
INSERT INTO orders (email, amount) VALUES ('ana@example.com', 75);
