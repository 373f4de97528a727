/** Names no adapter: core finds those that are on the module path. */
module com.example.app {
  requires dev.sessioncontrol.core;
}
