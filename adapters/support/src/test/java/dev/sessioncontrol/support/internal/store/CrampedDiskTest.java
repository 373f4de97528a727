package dev.sessioncontrol.support.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.fixtures.Jvm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteConfig;

/** SQLite and zstd where files cannot be written. Each failure is one line that names its cause. */
class CrampedDiskTest {
  private static final String WITHOUT_ROOTS_POWERS =
      "[ \"$(id -u)\" != 0 ] || set -- setpriv --bounding-set=-all --inh-caps=-all \"$@\"; exec"
          + " \"$@\"";

  /** Reads with both libraries, before and after it makes the folder {@code later}. */
  static final class Reader {
    public static void main(String[] args) throws IOException {
      Path file = Path.of(args[0], "store", "state.db");
      read(file);
      Files.createDirectory(Path.of(args[0], "later"));
      read(file);
    }

    private static void read(Path file) throws IOException {
      try {
        System.out.println("sqlite " + hasItsTable(file));
      } catch (SessionControlException e) {
        System.out.println(e.getMessage());
      }
      try (InputStream text = Zstd.decompress(InputStream.nullInputStream(), file)) {
        System.out.println("zstd " + (text != null));
      } catch (SessionControlException e) {
        System.out.println(e.getMessage());
      }
    }

    private Reader() {}
  }

  @TempDir Path home;
  private Path file;

  private static boolean hasItsTable(Path file) {
    try (Sqlite database = Sqlite.open(file, Deadline.after(Duration.ofMinutes(1)))) {
      return database.hasTable("t");
    }
  }

  @BeforeEach
  void makeADatabaseWhoseWriterHasLeft() throws IOException, SQLException {
    file = Files.createDirectory(home.resolve("store")).resolve("state.db");
    try (Connection writer = new SQLiteConfig().createConnection("jdbc:sqlite:" + file.toUri());
        Statement statement = writer.createStatement()) {
      statement.executeUpdate("PRAGMA journal_mode=WAL; CREATE TABLE t (a)");
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it needs ulimit")
  void aTemporaryFolderWithNoRoomIsNamedEachTime() throws IOException {
    String said = Jvm.output(Jvm.withSmallFilesOnly(Jvm.own().command(home, Reader.class)));

    assertThat(said.lines())
        .hasSize(4)
        .allSatisfy(line -> assertThat(line).contains("temporary folder", "File too large"));
    assertThat(said).contains("org.sqlite.tmpdir", "ZstdTempFolder");
  }

  @Test
  void aTemporaryFolderThatWasMendedIsUsedWithNoRestart() throws IOException {
    String option = "-Djava.io.tmpdir=" + home.resolve("later");

    assertThat(Jvm.output(Jvm.own().command(home, Reader.class, option)))
        .contains("temporary folder")
        .doesNotContain("\tat ")
        .endsWith("sqlite true\nzstd true\n");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no POSIX permissions")
  void aReadOnlyFolderWithNoLogIsNamed() throws IOException {
    Files.setPosixFilePermissions(file.getParent(), PosixFilePermissions.fromString("r-x------"));

    assertThat(Jvm.output(Jvm.through(WITHOUT_ROOTS_POWERS, Jvm.own().command(home, Reader.class))))
        .contains("its folder is read-only", "-wal")
        .doesNotContain("SQLITE_");
  }

  @Test
  void aFileThatIsNoDatabaseIsCalledSo() throws IOException {
    Files.writeString(file, "just text ".repeat(100));

    assertThatThrownBy(() -> hasItsTable(file))
        .hasMessage("Cannot read " + file + ": file is not a database.");
  }
}
