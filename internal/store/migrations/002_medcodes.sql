-- Medical code sets for the code-research agent. They are public reference data, so nothing here is sealed.

-- One row per import that changed a set. The newest row of a set describes its entries.
CREATE TABLE medcode_editions (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    code_set      text NOT NULL,
    name          text NOT NULL,
    source        text NOT NULL,
    valid_from    date,
    valid_through date,
    imported_at   timestamptz NOT NULL DEFAULT now(),
    total         integer NOT NULL,
    added         integer NOT NULL,
    revised       integer NOT NULL,
    removed       integer NOT NULL,
    added_codes   text[] NOT NULL,
    revised_codes text[] NOT NULL,
    removed_codes text[] NOT NULL
);

-- Codes are stored without their dot. The C collation keeps a category's codes next to each other.
CREATE TABLE medcode_entries (
    code_set    text COLLATE "C" NOT NULL,
    code        text COLLATE "C" NOT NULL,
    description text NOT NULL,
    billable    boolean NOT NULL,
    last_day    date,
    detail      jsonb,
    PRIMARY KEY (code_set, code)
);

-- What full-text search finds: one row for each run of codes that differ only in a detail.
CREATE TABLE medcode_families (
    code_set   text COLLATE "C" NOT NULL,
    size       integer NOT NULL,
    last_day   date,
    peripheral boolean NOT NULL,
    terms      tsvector NOT NULL,
    first_code text NOT NULL,
    last_code  text NOT NULL,
    lineage    text[] NOT NULL,
    details    text NOT NULL
);
CREATE INDEX medcode_families_terms ON medcode_families USING gin (terms);

-- Word statistics of each set's families, as parallel arrays. A process reads them again when a digest changes.
CREATE TABLE medcode_vocabularies (
    code_set text PRIMARY KEY,
    digest   text NOT NULL,
    families integer NOT NULL,
    stems    text[] NOT NULL,
    words    text[] NOT NULL,
    counts   integer[] NOT NULL,
    clinical boolean[] NOT NULL
);
