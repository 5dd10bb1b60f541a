-- +goose Up
CREATE TABLE batches (
    name   TEXT PRIMARY KEY,
    salt   TEXT NOT NULL, -- for its rows' keys
    digest TEXT NOT NULL, -- of its job
    job    TEXT NOT NULL, -- JSON; empty unless it is running
    owner  TEXT NOT NULL  -- the process that runs it, if any
);

CREATE TABLE batch_rows (
    batch  TEXT NOT NULL,
    key    TEXT NOT NULL,          -- a digest of its values
    ticket BIGINT NOT NULL UNIQUE, -- the one River job that may run it
    state  TEXT NOT NULL,
    inputs TEXT NOT NULL,          -- JSON; empty once it has ended
    result TEXT NOT NULL,          -- sealed
    PRIMARY KEY (batch, key)
);
