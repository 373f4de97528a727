/** The door table, the verified mutation pipeline and the merged listing. */
module dev.sessioncontrol.core {
  requires transitive dev.sessioncontrol;
  requires dev.sessioncontrol.host;
  requires static osgi.core;

  exports dev.sessioncontrol.core;

  uses dev.sessioncontrol.internal.BackupShelf.Provider;
  uses dev.sessioncontrol.spi.HarnessAdapter;
}
