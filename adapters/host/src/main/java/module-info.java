/** Internal: processes, locks, files and threads. Not an API. */
module dev.sessioncontrol.host {
  requires dev.sessioncontrol;

  exports dev.sessioncontrol.host.internal.files;
  exports dev.sessioncontrol.host.internal.process;
  exports dev.sessioncontrol.host.internal.threads;
  exports dev.sessioncontrol.host.internal.watch;
}
