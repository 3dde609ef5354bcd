// Times one command of BCDice's EarthDawn: node bcdice.js 10E8
// Prints the median CPU time of a check, and the faces and text of some checks.
import bcdice from "bcdice";

const SAMPLES = 7;
const CHECKS_IN_A_SAMPLE = 2000;

const command = process.argv[2];
const game = await new bcdice.DynamicLoader().dynamicLoad("EarthDawn");

/** @returns {number} the seconds that one check took */
function sample() {
  const start = process.cpuUsage();
  for (let check = 0; check < CHECKS_IN_A_SAMPLE; check++) game.eval(command);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6 / CHECKS_IN_A_SAMPLE;
}

// The first samples are thrown away, while the compiler warms up.
const samples = Array.from({ length: 2 * SAMPLES }, sample).slice(SAMPLES);
const checks = Array.from({ length: 500 }, () => game.eval(command));
console.log(
  JSON.stringify({
    seconds: samples.sort((one, other) => one - other)[SAMPLES >> 1],
    checks: checks.map((check) => ({ faces: check?.rands.map(([face]) => face), text: check?.text })),
  }),
);
