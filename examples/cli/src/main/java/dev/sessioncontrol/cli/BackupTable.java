package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.cli.FittedTable.Fit;
import java.util.List;
import java.util.Set;

/** Lists backups: for a person in the width there is, and otherwise with whole ids and times. */
final class BackupTable {
  private BackupTable() {}

  static List<Line> lines(Display display, List<SessionBackup> backups) {
    if (!display.isTerminal()) {
      return whole(backups).stream().map(line -> display.line().add(line)).toList();
    }
    List<SessionRef> refs = backups.stream().map(backup -> backup.row().ref()).toList();
    ShortIds ids = new ShortIds(refs);
    // A backup's own id is needed only to choose among those of one conversation.
    Fit ownId = Set.copyOf(refs).size() < refs.size() ? Fit.WHOLE : Fit.OPTIONAL;
    return new FittedTable<SessionBackup>(display)
        .column("TITLE", Fit.TEXT, Style.PLAIN, backup -> RowTable.title(backup.row()))
        .column("HARNESS", Fit.WHOLE, Style.NAME, backup -> RowTable.harness(backup.row().ref()))
        .column("ID", Fit.WHOLE, Style.ID, backup -> ids.of(backup.row().ref()))
        .column("COPIED", Fit.OPTIONAL, Style.FAINT, backup -> Times.ago(backup.createdAt()))
        .column("SIZE", Fit.OPTIONAL, Style.PLAIN, backup -> Amounts.ofBytes(backup.sizeBytes()))
        .column("BACKUP", ownId, Style.FAINT, SessionBackup::id)
        .lines(backups);
  }

  private static List<String> whole(List<SessionBackup> backups) {
    Table table = new Table("HARNESS", "PROFILE", "ID", "COPIED", "SIZE", "TITLE", "BACKUP");
    for (SessionBackup backup : backups) {
      SessionRef ref = backup.row().ref();
      table.add(
          ref.harness().value(),
          ref.profile().orElse(""),
          ref.id(),
          TextOutput.time(backup.createdAt()),
          Amounts.ofBytes(backup.sizeBytes()),
          Table.cut(backup.row().title().orElse(""), TextOutput.WIDEST_TITLE),
          backup.id());
    }
    return table.lines();
  }
}
