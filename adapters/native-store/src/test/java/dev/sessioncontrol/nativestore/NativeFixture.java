package dev.sessioncontrol.nativestore;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.nativestore.internal.FileOperations;
import dev.sessioncontrol.nativestore.internal.NativeHarness;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A native store whose file operations can be made to fail. */
final class NativeFixture implements SafetyFixture {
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
    root = folder.resolve("supercode/sessions");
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

  private static HarnessAdapter adapterOn(FileOperations files) {
    return new HarnessAdapter() {
      @Override
      public HarnessId id() {
        return HarnessId.SUPERCODE;
      }

      @Override
      public Set<SessionVerb> knownVerbs() {
        return Verbs.WITH_COPIES;
      }

      @Override
      public Harness open(HarnessContext context) {
        return new NativeHarness(context, files);
      }
    };
  }

  static SessionControl open(Path root, FileOperations files) {
    return open(root, adapterOn(files));
  }

  /** A resume command needs a program to name, and is never run. */
  private static SessionControl open(Path root, HarnessAdapter adapter) {
    return LocalSessionControl.builder()
        .environment(Map.of())
        .home(HarnessId.SUPERCODE, root)
        .backupFolder(root.resolveSibling("backups"))
        .program(HarnessId.SUPERCODE, Path.of(System.getProperty("java.home"), "bin", "java"))
        .adapters(adapter)
        .build();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return open(root, adapter);
  }

  @Override
  public HarnessAdapter adapter() {
    return adapterOn(guardedBy(() -> step.call()));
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

  /** Appends as supercode does, which takes no lock. */
  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws IOException {
    Path active = root.resolve(ref.id() + ".jsonl");
    Files.write(
        Files.exists(active) ? active : root.resolve("archived").resolve(active.getFileName()),
        List.of(
            Json.write(Json.object().put("role", "user").put("content", prompt)),
            Json.write(Json.object().put("role", "assistant").put("content", answer))),
        StandardOpenOption.APPEND);
  }

  @Override
  public void startUsing(SessionRef ref) throws IOException {
    Files.writeString(
        root.resolve(ref.id() + ".journal.jsonl"),
        "{}\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(root, root.resolveSibling("aside"));
    return true;
  }

  @Override
  public boolean upgradeStore() throws IOException {
    try (DirectoryStream<Path> metas = Files.newDirectoryStream(root, "*.meta.json")) {
      for (Path meta : metas) {
        Files.writeString(
            meta, Files.readString(meta).replace("\"format_version\":2", "\"format_version\":3"));
      }
    }
    return true;
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    Path home = root.getParent();
    return List.of(
        Map.of("SUPERCODE_HOME", home.toString()),
        Map.of("XDG_CONFIG_HOME", home.getParent().toString()));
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
