-- Deletions that a space has not been told of yet. Unlike `space_files`, they are backed up.
CREATE TABLE unsent_deletions (
    space TEXT NOT NULL,
    path TEXT NOT NULL,
    deleted_at INTEGER NOT NULL,
    PRIMARY KEY (space, path)
) WITHOUT ROWID;
CREATE TRIGGER unsent_deletions_insert BEFORE DELETE ON memories BEGIN
    REPLACE INTO unsent_deletions SELECT space, path, strftime('%s') FROM space_files WHERE memory = old.id;
END;
CREATE TRIGGER unsent_deletions_delete AFTER DELETE ON space_files WHEN old.memory = 0 BEGIN
    DELETE FROM unsent_deletions WHERE space = old.space AND path = old.path;
END;
CREATE TRIGGER unsent_deletions_undo AFTER INSERT ON space_files WHEN new.memory != 0 BEGIN
    DELETE FROM unsent_deletions WHERE space = new.space AND path = new.path;
END;
INSERT INTO unsent_deletions SELECT space, path, strftime('%s') FROM space_files WHERE memory = 0;

-- Before it knew of reach, this database took a space's life memories for those of a project named @life.
UPDATE memories SET is_life = 1, project = nullif(substr(project, 7), '') WHERE project || '/' GLOB '@life/*';

-- A mirror's files lack the reach and the identity of the project.
UPDATE space_files SET changes = changes + 1
WHERE space IN (SELECT name FROM spaces WHERE is_mirror)
    AND memory IN (SELECT id FROM memories WHERE is_life OR project GLOB '/*');

-- What another machine extracted has no quote here, so it is sorted by its text, and that guess is not published.
INSERT OR IGNORE INTO unsorted
SELECT id, 1 FROM memories
WHERE source = 'extracted' AND project IS NULL AND NOT is_life AND space IS NULL AND edited_at IS NULL AND importance < 0.9;
UPDATE memories SET is_life = 1 WHERE source = 'extracted' AND project IS NULL AND id IN (SELECT memory FROM unsorted);

DROP TRIGGER space_files_change;
CREATE TRIGGER space_files_change AFTER UPDATE OF
    content, category, importance, project, tags, source, said_at, superseded_by,
    is_life, is_placed, folder, expires_at, reviewed_at, rejected_at, unpinned_importance, doubt
ON memories BEGIN
    UPDATE space_files SET changes = changes + 1 WHERE memory = old.id;
END;
