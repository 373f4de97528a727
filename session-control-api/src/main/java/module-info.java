/** Values, errors, the SessionControl interface and the adapter SPI. */
@SuppressWarnings("module") // The modules that it exports to are built after it.
module dev.sessioncontrol {
  requires transitive org.jspecify;

  exports dev.sessioncontrol;
  exports dev.sessioncontrol.internal to
      dev.sessioncontrol.acp,
      dev.sessioncontrol.claudecode,
      dev.sessioncontrol.cline,
      dev.sessioncontrol.codex,
      dev.sessioncontrol.copilot,
      dev.sessioncontrol.core,
      dev.sessioncontrol.gemini,
      dev.sessioncontrol.goose,
      dev.sessioncontrol.grok,
      dev.sessioncontrol.hermes,
      dev.sessioncontrol.history,
      dev.sessioncontrol.host,
      dev.sessioncontrol.json,
      dev.sessioncontrol.kimi,
      dev.sessioncontrol.nativestore,
      dev.sessioncontrol.openclaw,
      dev.sessioncontrol.opencode,
      dev.sessioncontrol.opencodeclient,
      dev.sessioncontrol.opencoderuns,
      dev.sessioncontrol.orchestrator,
      dev.sessioncontrol.pi,
      dev.sessioncontrol.qwen,
      dev.sessioncontrol.remote,
      dev.sessioncontrol.server,
      dev.sessioncontrol.supervisor,
      dev.sessioncontrol.support,
      dev.sessioncontrol.testkit,
      dev.sessioncontrol.vibe;
  exports dev.sessioncontrol.spi;
}
