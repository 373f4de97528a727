package dev.sessioncontrol.testkit;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * A throw-away store of one harness, and the means to look at it and damage it without going
 * through the adapter under test.
 */
public interface HarnessFixture extends AutoCloseable {
  /** What the store holds of a conversation. */
  enum Stored {
    ACTIVE,
    /** Archived or, for the binding of a surface, ended. */
    ARCHIVED,
    /** Parts of it are missing, or disagree on whether it is archived. */
    TORN,
    ABSENT
  }

  /** Returns a new control on this store. The suite closes it. */
  SessionControl open();

  /**
   * Adds an active, idle conversation that has this title. It should have more than one part, such
   * as a row and a file or a child, so that a delete can fail halfway.
   */
  SessionRef create(String title) throws Exception;

  /** Returns a well-formed reference to a conversation that is not there. */
  SessionRef unknown();

  /**
   * Returns the surface of a conversation, or of {@link #unknown}, for a harness whose doors need
   * one. It is also the row's title, so it must hold the text given to {@link #create}. No part of
   * it may be optional, or a shortened surface would still be the same one.
   */
  default String surface(SessionRef ref) {
    throw new UnsupportedOperationException("The harness's doors need a surface: implement this.");
  }

  Stored stored(SessionRef ref) throws Exception;

  /** Returns text that changes whenever anything stored for the conversation does. */
  String fingerprint(SessionRef ref) throws Exception;

  /** Makes the store unreadable, in a way that holds for the root user too. */
  void breakStore() throws Exception;

  /** Returns the faults that {@link #misbehave} can bring about. A real program has none. */
  default Set<DoorFault> faults() {
    return Set.of();
  }

  /** Makes every door misbehave from now on. */
  default void misbehave(DoorFault fault) throws Exception {
    throw new UnsupportedOperationException("faults() does not offer " + fault);
  }

  /** Makes the doors sound again. */
  default void behave() throws Exception {}

  /** Returns the processes that doors started, since an orphan is no longer this JVM's child. */
  default List<ProcessHandle> doorProcesses() throws Exception {
    return List.of();
  }

  @Override
  default void close() throws IOException {}
}
