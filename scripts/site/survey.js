// Runs survey.py in the very Python that the site will have. The arguments are the folders that it sees.

import { loadPyodide } from "pyodide";

const [project, packages, out] = process.argv.slice(2);
const pyodide = await loadPyodide({ env: { PYTHONPATH: "/app:/packages", PYTHONDONTWRITEBYTECODE: "1", PYTHONHASHSEED: "0" } });
pyodide.mountNodeFS("/app", project);
pyodide.mountNodeFS("/packages", packages);
pyodide.mountNodeFS("/out", out);
pyodide.pyimport("importlib").invalidate_caches();
try {
  pyodide.pyimport("scripts.site.survey").main();
} catch (error) {
  console.error(error.message); // Node would print all of Pyodide's one long line of source too.
  process.exitCode = 1;
}
