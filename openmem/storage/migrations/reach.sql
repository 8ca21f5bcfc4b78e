ALTER TABLE memories ADD COLUMN is_life INTEGER NOT NULL DEFAULT 0;    -- For assistants, and for `project` if set.
ALTER TABLE memories ADD COLUMN is_placed INTEGER NOT NULL DEFAULT 0;  -- The person chose its reach or project.
ALTER TABLE memories ADD COLUMN folder TEXT;                           -- The package of the project that it is about.
ALTER TABLE memories ADD COLUMN expires_at INTEGER;
ALTER TABLE memories ADD COLUMN reviewed_at INTEGER;                   -- When the person last chose to keep it.
ALTER TABLE memories ADD COLUMN doubt TEXT;                            -- Later words that may outdate it,
ALTER TABLE memories ADD COLUMN doubted_at INTEGER;                    -- when they were said,
ALTER TABLE memories ADD COLUMN doubt_turn INTEGER;                    -- and in which turn.
ALTER TABLE memories ADD COLUMN rejected_at INTEGER;                   -- When the person rejected it in review.
ALTER TABLE memories ADD COLUMN unpinned_importance REAL;              -- What unpinning restores.
CREATE INDEX memories_to_review ON memories (doubt NOT NULL, importance, said_at)
WHERE superseded_by IS NULL AND (doubt NOT NULL OR reviewed_at IS NULL AND (importance <= 0.2 OR source GLOB 'agent*'));
CREATE INDEX memories_rejected ON memories (project) WHERE rejected_at NOT NULL;
CREATE INDEX memories_by_doubt ON memories (doubt_turn) WHERE doubt NOT NULL;

ALTER TABLE sessions ADD COLUMN folder TEXT;                           -- The package of the project that it was held in.
ALTER TABLE sessions ADD COLUMN branch TEXT;
ALTER TABLE sessions ADD COLUMN off_record TEXT;                       -- For now: "turn" or "session". Afterwards "over".

-- The folders that each project has been seen in, and what tells it in another.
CREATE TABLE project_folders (
    path TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    remote TEXT,                           -- As in github.com/acme/api.
    first_commit TEXT,
    from_home TEXT,                        -- The path below the home folder.
    stamp INTEGER                          -- When git's config last changed; until it does again, the row holds.
) WITHOUT ROWID;

-- Nothing said in these times is stored.
CREATE TABLE pauses (since INTEGER PRIMARY KEY, until INTEGER NOT NULL);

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

UPDATE memories SET reviewed_at = edited_at WHERE edited_at NOT NULL AND source NOT GLOB 'agent*';

-- One row while what an earlier release stored has yet to pass today's redaction and opting out.
CREATE TABLE unscreened (is_due INTEGER PRIMARY KEY);
INSERT INTO unscreened SELECT 1 WHERE EXISTS (SELECT 1 FROM turns) OR EXISTS (SELECT 1 FROM memories);
