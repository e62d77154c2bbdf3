// Node.js loads this at its start, while kit runs a gate's command. It has the test runners report to kit.
// Jest also takes it for a reporter.
const fs = require("fs");
const path = require("path");

const folder = process.env.KIT_RESULTS;
const program = (process.argv[1] || "").replace(/\\/g, "/");

// claim keeps a runner that a test starts from reporting too, since its tests may be meant to fail.
function claim(runner) {
  delete process.env.KIT_RESULTS;
  return path.join(folder, `${runner}-${process.pid}`);
}

function reporterTo(output) {
  fs.appendFileSync(`${output}.kit`, "");
  return (file, names, outcome, message) => {
    const name = path.relative(process.env.KIT_RESULTS_ROOT, file || ".").replace(/\\/g, "/");
    const line = { File: name || ".", Name: names.join(" > "), Outcome: outcome, Message: String(message || "") };
    fs.appendFileSync(`${output}.kit`, `${JSON.stringify(line)}\n`);
  };
}

function addOptions(...options) {
  const end = process.argv.indexOf("--", 2);
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...options);
}

function watchJest() {
  process.env.KIT_RESULTS_JEST = claim("jest");
  addOptions("--reporters=default", `--reporters=${__filename}`);
}

module.exports = class JestReporter {
  onRunStart() {
    this.report = reporterTo(process.env.KIT_RESULTS_JEST);
  }

  onTestResult(_, file) {
    for (const test of file.testResults) {
      const outcome = test.status === "passed" || test.status === "failed" ? test.status : "skipped";
      this.report(file.testFilePath, [...test.ancestorTitles, test.title], outcome, test.failureMessages[0]);
    }
    if (file.testExecError) this.report(file.testFilePath, [], "broken", file.failureMessage);
  }
};

function watchVitest() {
  // Its other commands, such as bench, have no such reporter.
  if (["bench", "list", "init"].includes(process.argv[2])) return;
  addOptions("--reporter=default", "--reporter=junit", `--outputFile.junit=${claim("vitest")}.xml`);
}

function watchMocha() {
  const { Runner } = require(require.resolve("mocha", { paths: [fs.realpathSync(process.argv[1])] }));
  const run = Runner.prototype.run;
  Runner.prototype.run = function (...rest) {
    Runner.prototype.run = run;
    const report = reporterTo(claim("mocha"));
    this.on("pass", (test) => report(test.file, test.titlePath(), "passed"));
    this.on("pending", (test) => report(test.file, test.titlePath(), "skipped"));
    this.on("fail", (test, fault) =>
      report(test.file, test.titlePath(), test.type === "hook" ? "broken" : "failed", fault && fault.message),
    );
    return run.apply(this, rest);
  };
}

// Node's own runner starts a process for each file, which sends it events. They are read on their way, because
// a second --test-reporter would clash with one that the command has.
function watchNodeTests() {
  const report = reporterTo(claim("node"));
  const open = [];
  let hasFailed = false;
  const take = ({ type, data }) => {
    if (type === "test:start") open.splice(data.nesting, open.length, data.name);
    if (type !== "test:pass" && type !== "test:fail") return;
    const { error, type: kind } = data.details || {};
    if (kind === "suite" && (!error || error.failureType === "subtestsFailed")) return;
    const isLeftOut = (data.skip ?? false) !== false || (data.todo ?? false) !== false;
    const outcome = isLeftOut ? "skipped" : type === "test:pass" ? "passed" : kind === "suite" ? "broken" : "failed";
    hasFailed ||= type === "test:fail" && !isLeftOut;
    report(process.argv[1], [...open.slice(0, data.nesting), data.name], outcome, error && (error.cause || error));
  };
  const write = process.stdout.write;
  process.stdout.write = function (chunk, ...rest) {
    // An event is a mark of two bytes, a length of four, and a value in V8's own format.
    if (Buffer.isBuffer(chunk) && chunk[0] === 0xff && chunk.length > 6) {
      attempt(() => take(require("v8").deserialize(chunk.subarray(6))));
    }
    return write.call(this, chunk, ...rest);
  };
  process.on("exit", (status) => status && !hasFailed && report(process.argv[1], [], "broken"));
}

// No fault here may fail the tests. kit then goes by the exit status, and says so.
function attempt(work) {
  try {
    work();
  } catch {}
}

if (folder && require("worker_threads").isMainThread) {
  attempt(() => {
    if (/\/(\.bin\/jest|jest(-cli)?\/bin\/jest(\.js)?|react-scripts\/scripts\/test\.js)$/.test(program)) watchJest();
    else if (/\/(\.bin\/vitest|vitest\/vitest\.mjs)$/.test(program)) watchVitest();
    else if (/\/(\.bin\/_?mocha|mocha\/(bin\/_?mocha|lib\/cli\/cli)(\.js)?)$/.test(program)) watchMocha();
    else if (process.env.NODE_TEST_CONTEXT === "child-v8") watchNodeTests();
  });
}
