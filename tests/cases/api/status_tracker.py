# Counting a job group's jobs, stages and tasks with the status tracker.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
sc = spark.sparkContext
sc.setJobGroup("report", "count twice")
numbers = spark.range(0, 100, 1, 4).cache()
print(numbers.count(), numbers.count())
sc._jsc.sc().listenerBus().waitUntilEmpty()
tracker = sc.statusTracker()
for job in map(tracker.getJobInfo, sorted(tracker.getJobIdsForGroup("report"))):
    stages = map(tracker.getStageInfo, sorted(job.stageIds))
    print(job.jobId, job.status, [(stage.stageId, stage.numTasks, stage.numCompletedTasks) for stage in stages])
print(list(tracker.getJobIdsForGroup("other")), tracker.getJobInfo(99))
