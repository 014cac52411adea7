---- tern: disable-tx ----
CREATE INDEX CONCURRENTLY IF NOT EXISTS open_jobs_of_grantors ON jobs (grantor(source, source_id, inherited_grantor))
WHERE finished_at IS NULL AND grantor(source, source_id, inherited_grantor) IS NOT NULL;
