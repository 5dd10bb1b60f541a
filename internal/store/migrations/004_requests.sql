-- +goose Up
CREATE TABLE requests (
    id        TEXT PRIMARY KEY, -- a digest of the request id
    at        BIGINT NOT NULL,
    arguments TEXT NOT NULL,    -- a digest
    owner     TEXT NOT NULL,    -- the process that took it; empty while it awaits the person
    result    TEXT NOT NULL     -- sealed; empty until the call has ended
);
CREATE INDEX requests_by_age ON requests (at);

-- Only a shared store uses this.
CREATE TABLE processes (
    id      TEXT PRIMARY KEY,
    seen_at BIGINT NOT NULL -- by the database's clock
);
