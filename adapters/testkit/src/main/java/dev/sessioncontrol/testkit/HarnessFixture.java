package dev.sessioncontrol.testkit;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A throw-away store of one harness, and the means to look at it and damage it without going
 * through the adapter under test.
 *
 * <p>Each test gets a new one. Keep the store inside the folder that it was given, and do not
 * create the store before {@link #create} is called. Looking at a missing store must leave no new
 * file in that folder.
 *
 * <p>An adapter's tests implement it. A later release adds only default methods.
 */
public interface HarnessFixture extends AutoCloseable {
  /** What the store holds of a conversation. */
  enum Stored {
    /** All of its parts are there, and none is archived. */
    ACTIVE,
    /** Archived or, for the binding of a surface, ended. */
    ARCHIVED,
    /** Parts of it are missing, or disagree on whether it is archived. */
    TORN,
    /** No part of it is left. */
    ABSENT
  }

  /**
   * Returns a new control on this store, with an environment of its own and not the process's. It
   * is called before the store exists, and the suite closes it.
   */
  SessionControl open();

  /**
   * Adds an active, idle conversation that has this title and a new id. It should have more than
   * one part, such as a row and a file or a child, so that a delete can fail halfway.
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

  /** Looks at the store itself, and says what it holds of a conversation. */
  Stored stored(SessionRef ref) throws Exception;

  /**
   * Returns text that changes whenever anything stored for the conversation does, and at no other
   * time. It is also asked of one that is torn or absent.
   */
  String fingerprint(SessionRef ref) throws Exception;

  /**
   * Makes the whole store unreadable, in a way that holds for the root user too: put a file where
   * its folder was, or text where its database was. Permissions do not stop root.
   */
  void breakStore() throws Exception;

  /**
   * Returns a folder in which {@link SessionControl#start} gives an agent that answers, as on a
   * mock model. With none, the suite starts no agent.
   *
   * @since 0.2.0
   */
  default Optional<Path> folderForAgent() throws Exception {
    return Optional.empty();
  }

  /** Returns the faults that {@link #misbehave} can bring about. A real program has none. */
  default Set<DoorFault> faults() {
    return Set.of();
  }

  /**
   * Makes every door misbehave from now on, those of the control that is already open too. A fake
   * program can read the fault from a file each time that it acts.
   */
  default void misbehave(DoorFault fault) throws Exception {
    throw new UnsupportedOperationException("faults() does not offer " + fault);
  }

  /** Makes the doors sound again. A fixture that offers any fault must implement this. */
  default void behave() throws Exception {}

  /**
   * Returns the processes that doors started, since an orphan is no longer this JVM's child. A fake
   * program can note its id, and those of its children, in a file. Ended ones may be included.
   */
  default List<ProcessHandle> doorProcesses() throws Exception {
    return List.of();
  }

  /** Ends what the fixture itself started, such as a fake server. The suite removes the folder. */
  @Override
  default void close() throws IOException {}
}
