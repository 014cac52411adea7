# Temporal's dynamic configuration, for one machine and one task queue.

# Projects take turns on the task queue.
matching.enableFairness: [{value: true}]
matching.numTaskqueueReadPartitions: [{value: 1}]
matching.numTaskqueueWritePartitions: [{value: 1}]

# A shard's writes share a commit's wait for the disk.
history.shardIOConcurrency: [{value: 4}]

# The check would report to Temporal's servers.
frontend.enableServerVersionCheck: [{value: false}]
