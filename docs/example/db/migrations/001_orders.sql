CREATE TABLE IF NOT EXISTS orders (id integer PRIMARY KEY, cents integer NOT NULL);
