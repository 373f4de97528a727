/** The adapter for pi. */
module dev.sessioncontrol.pi {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.support;

  exports dev.sessioncontrol.pi;

  provides dev.sessioncontrol.spi.HarnessAdapter with
      dev.sessioncontrol.pi.PiAdapter;
}
