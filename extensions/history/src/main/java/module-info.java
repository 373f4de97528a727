/** Backups of conversations, and their exports as Markdown, HTML and JSON lines. */
module dev.sessioncontrol.history {
  requires transitive dev.sessioncontrol;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.json;

  exports dev.sessioncontrol.history;

  provides dev.sessioncontrol.internal.BackupShelf.Provider with
      dev.sessioncontrol.history.internal.BackupFolder.Provider;
}
