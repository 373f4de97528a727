package dev.sessioncontrol.nativestore;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.nativestore.internal.FileOperations;
import dev.sessioncontrol.nativestore.internal.NativeHarness;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A native store whose file operations can be made to fail. */
final class NativeFixture implements HarnessFixture {
  /** What supercode keeps beside a transcript and a meta, and what a later version might. */
  static final List<String> MEMBERS =
      List.of(
          ".sidecar.jsonl",
          ".events.jsonl",
          ".git.json",
          ".v0.jsonl",
          ".subagents/child.sidecar.jsonl",
          ".future.json",
          ".future-log.jsonl");

  final NativeStore store;
  final Path root;
  private volatile Callable<Boolean> step = () -> true;
  private int created;

  NativeFixture(Path folder) {
    root = folder.resolve("store");
    store = NativeStore.at(root);
  }

  /** Returns operations that run a step before each real one, which happens only if it says so. */
  static FileOperations guardedBy(Callable<Boolean> step) {
    return new FileOperations() {
      @Override
      public void move(Path from, Path to) throws IOException {
        if (allowed()) {
          REAL.move(from, to);
        }
      }

      @Override
      public void remove(Path path) throws IOException {
        if (allowed()) {
          REAL.remove(path);
        }
      }

      private boolean allowed() throws IOException {
        try {
          return step.call();
        } catch (Exception e) {
          throw new IOException(e);
        }
      }
    };
  }

  static SessionControl open(Path root, FileOperations files) {
    HarnessAdapter adapter =
        new HarnessAdapter() {
          @Override
          public HarnessId id() {
            return HarnessId.SUPERCODE;
          }

          @Override
          public Harness open(HarnessContext context) {
            return new NativeHarness(context, files);
          }
        };
    return LocalSessionControl.builder()
        .environment(Map.of())
        .home(HarnessId.SUPERCODE, root)
        .adapters(adapter)
        .build();
  }

  @Override
  public SessionControl open() {
    return open(root, guardedBy(() -> step.call()));
  }

  /** Adds a conversation with a whole family of files. */
  SessionRef createNamed(String name, String title) throws IOException {
    SessionRef ref = store.save(name, title, List.of(NativeMessage.user("hello " + name)));
    for (String member : MEMBERS) {
      Path file = root.resolve(name + member);
      Files.createDirectories(file.getParent());
      Files.writeString(file, "{\"of\":\"" + name + member + "\"}\n");
    }
    return ref;
  }

  /** Each name extends the one before it with a dot, so a careless glob would take a neighbour. */
  @Override
  public SessionRef create(String title) throws IOException {
    return createNamed("chat" + ".next".repeat(created++), title);
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.SUPERCODE, "unknown");
  }

  @Override
  public Stored stored(SessionRef ref) throws IOException {
    Set<String> present = contents(ref).keySet();
    long archived = present.stream().filter(file -> file.startsWith("archived/")).count();
    if (present.size() != MEMBERS.size() + 2) {
      return present.isEmpty() ? Stored.ABSENT : Stored.TORN;
    }
    return archived == 0
        ? Stored.ACTIVE
        : archived == present.size() ? Stored.ARCHIVED : Stored.TORN;
  }

  @Override
  public String fingerprint(SessionRef ref) throws IOException {
    return contents(ref).toString();
  }

  /** Returns the text of each file of a conversation, by its path in the store. */
  Map<String, String> contents(SessionRef ref) throws IOException {
    Map<String, String> contents = new TreeMap<>();
    for (String folder : List.of("", "archived/")) {
      for (String member :
          Stream.concat(Stream.of(".jsonl", ".meta.json"), MEMBERS.stream()).toList()) {
        Path file = root.resolve(folder + ref.id() + member);
        if (Files.exists(file)) {
          contents.put(folder + ref.id() + member, Files.readString(file));
        }
      }
    }
    return contents;
  }

  @Override
  public void breakStore() throws IOException {
    Files.writeString(root.resolve("archived"), "a file where the folder should be");
  }

  /** The door is this process's own file system calls, which have no reply or output to lose. */
  @Override
  public Set<DoorFault> faults() {
    return EnumSet.of(DoorFault.CLAIMS_SUCCESS, DoorFault.FAILS_HALFWAY);
  }

  @Override
  public void misbehave(DoorFault fault) {
    AtomicInteger steps = new AtomicInteger();
    step =
        () -> {
          if (fault == DoorFault.FAILS_HALFWAY && steps.incrementAndGet() > MEMBERS.size() / 2) {
            throw new IOException("disk failure");
          }
          return fault == DoorFault.FAILS_HALFWAY;
        };
  }

  @Override
  public void behave() {
    step = () -> true;
  }
}
