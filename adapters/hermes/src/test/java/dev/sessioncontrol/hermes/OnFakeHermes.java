package dev.sessioncontrol.hermes;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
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
}
