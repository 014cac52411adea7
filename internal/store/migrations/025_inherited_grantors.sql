-- Gives their grantor to the stored follow-ups and subagents that can still act. This locks only the rows that it changes.
UPDATE jobs SET inherited_grantor = origin.source_id FROM jobs origin
WHERE jobs.project_id = ANY (ARRAY(SELECT id FROM projects)) AND jobs.status IN ('scheduled', 'queued', 'running', 'waiting', 'failed')
    AND jobs.source = 'follow_up' AND origin.id = jobs.source_id AND origin.source IN ('schedule', 'trigger');

UPDATE jobs SET inherited_grantor = grantor(root.source, root.source_id, root.inherited_grantor) FROM jobs root
WHERE jobs.project_id = ANY (ARRAY(SELECT id FROM projects)) AND jobs.status IN ('queued', 'running', 'waiting')
    AND jobs.parent_id IS NOT NULL AND root.id = jobs.root_id AND root.source <> 'api';
