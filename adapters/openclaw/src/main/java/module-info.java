/** The adapter for OpenClaw. */
module dev.sessioncontrol.openclaw {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires com.github.luben.zstd_jni;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.support;
  requires okhttp3;
  requires org.xerial.sqlitejdbc;

  exports dev.sessioncontrol.openclaw;

  provides dev.sessioncontrol.spi.HarnessAdapter with
      dev.sessioncontrol.openclaw.OpenClawAdapter;
}
