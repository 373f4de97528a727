/** The contract suite for adapters, and an in-memory harness for tests. */
module dev.sessioncontrol.testkit {
  requires transitive dev.sessioncontrol;
  requires dev.sessioncontrol.host;
  requires static org.junit.jupiter.api;

  exports dev.sessioncontrol.testkit;

  // JUnit calls the contracts' tests, which are not public.
  opens dev.sessioncontrol.testkit;
}
