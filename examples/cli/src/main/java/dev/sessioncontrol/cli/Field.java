package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.cli.FittedTable.Fit;
import java.time.Instant;

/** What {@code --format} can print of a conversation. */
enum Field {
  /** The harness, the profile and the id, as a change reads them from standard input. */
  REF,
  HARNESS,
  PROFILE,
  ID,
  TITLE,
  CWD,
  CREATED,
  UPDATED,
  SIZE,
  STATE,
  PINNED,
  PARENT,
  MODEL,
  BRANCH;

  /** Returns the exact value, which is empty if it is not known. */
  String of(SessionRow row) {
    return switch (this) {
      case REF -> row.ref().toText();
      case HARNESS -> row.ref().harness().value();
      case PROFILE -> row.ref().profile().orElse("");
      case ID -> row.ref().id();
      case TITLE -> row.title().orElse("");
      case CWD -> row.cwd().orElse("");
      case CREATED -> row.createdAt().map(Instant::toString).orElse("");
      case UPDATED -> row.updatedAt().toString();
      case SIZE -> row.sizeBytes().isPresent() ? Long.toString(row.sizeBytes().getAsLong()) : "";
      case STATE -> row.archived() ? "archived" : "active";
      case PINNED -> row.pinned().map(String::valueOf).orElse("");
      case PARENT -> row.parent().map(SessionRef::id).orElse("");
      case MODEL -> row.model().orElse("");
      case BRANCH -> row.gitBranch().orElse("");
    };
  }

  /** Returns the value for a person. An id stays whole, since this is the way to see all of it. */
  String shown(SessionRow row, Display display) {
    return switch (this) {
      case CWD -> display.folder(of(row));
      case CREATED -> row.createdAt().map(Times::ago).orElse("");
      case UPDATED -> Times.ago(row.updatedAt());
      case SIZE -> RowTable.size(row);
      default -> of(row);
    };
  }

  /** No field that was asked for is left out to save room. */
  Fit fit() {
    return switch (this) {
      case TITLE, MODEL, BRANCH -> Fit.TEXT;
      case CWD -> Fit.PATH;
      case SIZE -> Fit.FIGURE;
      default -> Fit.WHOLE;
    };
  }
}
