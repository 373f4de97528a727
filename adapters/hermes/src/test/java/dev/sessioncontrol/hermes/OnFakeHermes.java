package dev.sessioncontrol.hermes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.host.internal.process.Platform;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a fake Hermes, and a control that has its dashboard. */
abstract class OnFakeHermes {
  @AutoClose FakeHermes hermes;
  @AutoClose SessionControl control;
  FakeDatabase database;

  @BeforeEach
  final void install(@TempDir Path folder) throws IOException {
    hermes = new FakeHermes(folder);
    control = hermes.open();
    database = hermes.database;
  }

  final List<String> listed(SessionQuery.Builder query) {
    return control.stream(query.build()).map(row -> row.ref().id()).toList();
  }

  /**
   * Returns an outcome's notices. On Windows, where a database's users cannot be seen, it must also
   * have those of unknown use, which are left out.
   */
  static List<Notice> besidesUse(SessionMutationOutcome outcome) {
    List<Notice> notices = outcome.notices();
    if (!Platform.isWindows()) {
      return notices;
    }
    assertThat(notices).map(Notice::code).contains(Notice.USE_UNKNOWN);
    return notices.stream().filter(notice -> !notice.code().equals(Notice.USE_UNKNOWN)).toList();
  }
}
