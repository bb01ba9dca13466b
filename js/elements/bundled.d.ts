// What the builder supplies when it bundles the elements.

declare const RUNTIME_FOLDER: string;
/** JSON: the names of the PySpark API, by the name that they follow. */
declare const PYSPARK_NAMES: string;

declare module "*.css" {
  const text: string;
  export default text;
}
declare module "*.csv" {
  const text: string;
  export default text;
}
declare module "*.py" {
  const text: string;
  export default text;
}
