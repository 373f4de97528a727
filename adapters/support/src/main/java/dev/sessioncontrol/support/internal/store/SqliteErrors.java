package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** Says why SQLite failed. Its own codes tell which call failed, and seldom what to mend. */
public final class SqliteErrors {
  private static final String FULL = "its disk is full, and SQLite needs room there even to read";

  /** The size of the -shm file that a reader makes, and as much again. */
  private static final long ROOM_TO_READ = 64 * 1024;

  private SqliteErrors() {}

  /** Returns words that go on from "Cannot read FILE:". */
  public static String why(Path file, SQLException failure) {
    if (!(failure instanceof SQLiteException coded)) {
      return Text.oneLine(String.valueOf(failure.getMessage()), 600);
    }
    // The low byte is the family of the code.
    return switch (SQLiteErrorCode.getErrorCode(coded.getResultCode().code & 0xFF)) {
      case SQLITE_FULL -> FULL;
      case SQLITE_BUSY -> "another program has kept the database locked for too long";
      case SQLITE_CANTOPEN, SQLITE_IOERR, SQLITE_READONLY, SQLITE_PERM ->
          faultOfItsPlace(Folders.real(file), coded).orElseGet(() -> ownWords(coded));
      default -> ownWords(coded);
    };
  }

  private static Optional<String> faultOfItsPlace(Path file, SQLiteException failure) {
    Path folder = file.resolveSibling("");
    if (!Files.exists(file)) {
      return Optional.of("no such file");
    }
    if (!Files.isReadable(file)) {
      return Optional.of("permission denied");
    }
    if (!Files.isWritable(folder)) {
      return Optional.of(
          "its folder is read-only, and SQLite must make a -wal, -shm or -journal file there."
              + " Allow writing, or use a copy of the folder");
    }
    if (isFull(folder)) {
      return Optional.of(FULL);
    }
    return failure.getResultCode() == SQLiteErrorCode.SQLITE_READONLY && !Files.isWritable(file)
        ? Optional.of("it is read-only")
        : Optional.empty();
  }

  private static boolean isFull(Path folder) {
    try {
      return Files.getFileStore(folder).getUsableSpace() < ROOM_TO_READ;
    } catch (IOException e) {
      return false;
    }
  }

  /** The driver writes "[CODE] the code's meaning (SQLite's own message)". */
  private static String ownWords(SQLiteException failure) {
    String message = String.valueOf(failure.getMessage());
    String start = failure.getResultCode() + " (";
    return Text.excerpt(
        message.startsWith(start) && message.endsWith(")")
            ? message.substring(start.length(), message.length() - 1)
            : message);
  }
}
