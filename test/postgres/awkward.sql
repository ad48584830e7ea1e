-- The first row's trigger changes the second before that one's insert is logged.
CREATE TABLE tasks (id int PRIMARY KEY, done boolean DEFAULT false);
CREATE FUNCTION finish() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN UPDATE tasks SET done = true; RETURN NULL; END $$;
CREATE TRIGGER finish AFTER INSERT ON tasks FOR EACH ROW WHEN (NEW.id = 1) EXECUTE FUNCTION finish();

CREATE DOMAIN word AS text NOT NULL;
CREATE TABLE seats (id int PRIMARY KEY DEFERRABLE, name word);
INSERT INTO seats VALUES (1, 'Ana'), (2, 'Bo');

CREATE TABLE events (day date, weight numeric) PARTITION BY RANGE (day);
CREATE TABLE events_2026 PARTITION OF events FOR VALUES FROM ('2026-01-01') TO ('2027-01-01');
INSERT INTO events VALUES ('2026-02-02', 1.50);

CREATE TABLE moves (source text, target text) PARTITION BY LIST (source);
CREATE TABLE moves_rest (target text, source text);
ALTER TABLE moves ATTACH PARTITION moves_rest DEFAULT;

CREATE TABLE docs (id text PRIMARY KEY, body jsonb NOT NULL, raw json, list int[]);

CREATE TABLE secrets (id int PRIMARY KEY, made timestamptz DEFAULT now());
INSERT INTO secrets VALUES (1);
CREATE POLICY agents ON secrets USING (NOT has_schema_privilege('public', 'CREATE'));
ALTER TABLE secrets ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
