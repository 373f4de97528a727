package com.example.notes;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;

/** The entry point, which {@code META-INF/services} names. */
public final class NotesAdapter implements HarnessAdapter {
  public static final HarnessId ID = HarnessId.of("notes");

  @Override
  public HarnessId id() {
    return ID;
  }

  @Override
  public List<SessionDoor> doors(SessionVerb verb) {
    return switch (verb) {
      case ARCHIVE, UNARCHIVE, DELETE, RENAME ->
          List.of(SessionDoor.of(SessionDoor.Kind.CLI, SessionDoor.Need.PROGRAM));
      default -> List.of();
    };
  }

  @Override
  public Harness open(HarnessContext context) {
    return new NotesHarness(context);
  }
}
