// Asks a session's REST API for its stages, as a script or curl would.

/** @import { Session } from "./session.js" */

const FETCH_STAGES = `
def _larder_stages():
    import json, urllib.request
    from pyspark.sql import SparkSession

    spark = SparkSession.getActiveSession()
    if spark:
        context = spark.sparkContext
        url = f"{context.uiWebUrl}/api/v1/applications/{context.applicationId}/stages"
        print("GET", url)
        print(json.dumps(json.load(urllib.request.urlopen(url))[:100], indent=2))

_larder_stages()
`;

/**
 * @param {Session} session
 * @param {AbortSignal} [signal]
 * @returns {Promise<string>} The request and its answer, or nothing once Spark has been stopped.
 */
export async function stagesReport(session, signal) {
  const { stdout, error } = await session.inspect(FETCH_STAGES, signal);
  return error === null ? stdout : "";
}
