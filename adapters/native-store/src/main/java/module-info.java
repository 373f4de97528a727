/** A conversation store in supercode's layout, and its adapter. */
module dev.sessioncontrol.nativestore {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.support;

  exports dev.sessioncontrol.nativestore;

  provides dev.sessioncontrol.spi.HarnessAdapter with
      dev.sessioncontrol.nativestore.NativeStoreAdapter;
}
