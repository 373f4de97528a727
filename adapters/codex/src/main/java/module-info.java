/** The adapter for OpenAI Codex. */
module dev.sessioncontrol.codex {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires com.fasterxml.jackson.dataformat.toml;
  requires com.github.luben.zstd_jni;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.support;
  requires org.xerial.sqlitejdbc;

  exports dev.sessioncontrol.codex;

  provides dev.sessioncontrol.spi.HarnessAdapter with
      dev.sessioncontrol.codex.CodexAdapter;
}
