ALTER TABLE sessions ADD COLUMN picked_to INTEGER NOT NULL DEFAULT 0;  -- The last turn that the picker has read.
UPDATE sessions SET picked_to = coalesce(
    (SELECT min(first_turn) - 1 FROM stretches WHERE session = sessions.id AND extractor IS NULL), cut_to
);
UPDATE stretches SET extractor = 'caller' WHERE extractor = 'agent';

CREATE INDEX turns_long ON turns (length(text)) WHERE role = 'owner' AND length(text) > 400;  -- Finds templates.
CREATE INDEX evidence_untied ON evidence (said_at) WHERE turn IS NULL AND source GLOB 'agent*';

-- The last day's questions to each host's own model, and its last before that.
CREATE TABLE host_calls (host TEXT NOT NULL, at INTEGER NOT NULL, calls INTEGER NOT NULL, problem TEXT);

-- Memories of an earlier release that the job has yet to look at again.
CREATE TABLE unsorted (memory INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE, was_global INTEGER NOT NULL);
INSERT INTO unsorted
SELECT id, project IS NULL FROM memories
WHERE (source GLOB 'extracted:*' OR project IS NULL AND (
        source GLOB 'agent*' OR source GLOB 'session:*' OR source GLOB 'auto_compress*'))
    AND edited_at IS NULL AND importance < 0.9 AND space IS NULL AND uid NOT IN (SELECT uid FROM shares);

-- Until then, those that were global stay in the project where they were last said, or else with the assistants.
UPDATE memories SET project = (
    SELECT s.project FROM evidence AS e JOIN sessions AS s ON s.name = e.session_id AND s.host = e.host
    WHERE e.memory = memories.id ORDER BY s.project GLOB '@*' DESC, e.said_at DESC
) WHERE id IN (SELECT memory FROM unsorted WHERE was_global);
UPDATE memories SET project = NULL, is_life = 1
WHERE id IN (SELECT memory FROM unsorted WHERE was_global) AND (project IS NULL OR project GLOB '@*');
