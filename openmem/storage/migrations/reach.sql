ALTER TABLE memories ADD COLUMN is_life INTEGER NOT NULL DEFAULT 0;    -- For assistants, and for `project` if set.
ALTER TABLE memories ADD COLUMN is_placed INTEGER NOT NULL DEFAULT 0;  -- The person chose its reach or project.
ALTER TABLE memories ADD COLUMN folder TEXT;                           -- The package of the project that it is about.
ALTER TABLE memories ADD COLUMN expires_at INTEGER;
ALTER TABLE memories ADD COLUMN reviewed_at INTEGER;                   -- When the person last chose to keep it.
ALTER TABLE memories ADD COLUMN doubt TEXT;                            -- Later words that may outdate it,
ALTER TABLE memories ADD COLUMN doubted_at INTEGER;                    -- when they were said,
ALTER TABLE memories ADD COLUMN doubt_turn INTEGER;                    -- and in which turn.
CREATE INDEX memories_by_doubt ON memories (doubt_turn) WHERE doubt NOT NULL;

ALTER TABLE sessions ADD COLUMN folder TEXT;                           -- The package of the project that it was held in.
ALTER TABLE sessions ADD COLUMN branch TEXT;
ALTER TABLE sessions ADD COLUMN off_record_since INTEGER;              -- Nothing said from then on is stored.

-- What a project is known by, besides its key: "folder", "remote" or "commit" (its first).
CREATE TABLE project_names (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    project TEXT NOT NULL,
    PRIMARY KEY (kind, name)
) WITHOUT ROWID;

-- Only what was spoken gets a vector. The agent's work is found by its words alone.
DROP TRIGGER turns_embed_insert;
CREATE TRIGGER turns_embed_insert AFTER INSERT ON turns WHEN new.text != '' AND new.role IN ('owner', 'assistant') BEGIN
    INSERT OR IGNORE INTO turns_unembedded VALUES (new.id);
END;
DROP TRIGGER turns_embed_update;
CREATE TRIGGER turns_embed_update AFTER UPDATE OF text ON turns WHEN new.text != old.text BEGIN
    DELETE FROM turns_vectors WHERE id = old.id;
    DELETE FROM turns_unembedded WHERE id = old.id;
    INSERT INTO turns_unembedded SELECT new.id WHERE new.text != '' AND new.role IN ('owner', 'assistant');
END;
