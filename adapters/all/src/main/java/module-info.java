/** Core and every adapter in one dependency. */
module dev.sessioncontrol.all {
  requires transitive dev.sessioncontrol.acp;
  requires transitive dev.sessioncontrol.claudecode;
  requires transitive dev.sessioncontrol.cline;
  requires transitive dev.sessioncontrol.codex;
  requires transitive dev.sessioncontrol.copilot;
  requires transitive dev.sessioncontrol.core;
  requires transitive dev.sessioncontrol.gemini;
  requires transitive dev.sessioncontrol.goose;
  requires transitive dev.sessioncontrol.grok;
  requires transitive dev.sessioncontrol.hermes;
  requires transitive dev.sessioncontrol.history;
  requires transitive dev.sessioncontrol.kimi;
  requires transitive dev.sessioncontrol.nativestore;
  requires transitive dev.sessioncontrol.openclaw;
  requires transitive dev.sessioncontrol.opencode;
  requires transitive dev.sessioncontrol.orchestrator;
  requires transitive dev.sessioncontrol.pi;
  requires transitive dev.sessioncontrol.qwen;
  requires transitive dev.sessioncontrol.vibe;
}
