// tools/scripts/lint runs it. The page's scripts share one scope, whose names tsc checks.
const js = require("./build/readers/node_modules/@eslint/js");

module.exports = [
  {
    files: ["traces/html/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { ...js.configs.recommended.rules, "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
];
