/** The adapter for Qwen Code. */
module dev.sessioncontrol.qwen {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.support;
  requires okhttp3;

  exports dev.sessioncontrol.qwen;

  provides dev.sessioncontrol.spi.HarnessAdapter with
      dev.sessioncontrol.qwen.QwenAdapter;
}
