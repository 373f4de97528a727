/** Internal: what the adapters share. Not an API. */
module dev.sessioncontrol.support {
  requires com.fasterxml.jackson.databind;
  requires dev.sessioncontrol;
  requires dev.sessioncontrol.host;
  requires java.logging;
  requires java.sql;
  requires static com.fasterxml.jackson.dataformat.toml;
  requires static com.github.luben.zstd_jni;
  requires static okhttp3;
  requires static org.xerial.sqlitejdbc;

  exports dev.sessioncontrol.support.internal;
  exports dev.sessioncontrol.support.internal.backup;
  exports dev.sessioncontrol.support.internal.content;
  exports dev.sessioncontrol.support.internal.conversation;
  exports dev.sessioncontrol.support.internal.folders;
  exports dev.sessioncontrol.support.internal.harness;
  exports dev.sessioncontrol.support.internal.http;
  exports dev.sessioncontrol.support.internal.live;
  exports dev.sessioncontrol.support.internal.process;
  exports dev.sessioncontrol.support.internal.store;
}
