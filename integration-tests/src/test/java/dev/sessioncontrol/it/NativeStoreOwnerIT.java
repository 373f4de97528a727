package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.nativestore.NativeMessage;
import dev.sessioncontrol.nativestore.NativeStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A native store that belongs to an ordinary user, and that root changes too. */
@EnabledIf(value = "canBeAnotherUser", disabledReason = "Only root can be two users")
class NativeStoreOwnerIT {
  private static final String OWNER = "nobody";
  private static final List<String> AS_OWNER =
      List.of("setpriv", "--reuid", OWNER, "--regid", "65534", "--clear-groups");

  private Lab lab;
  private Path store;
  private Path jar;

  static boolean canBeAnotherUser() throws Exception {
    ProcessBuilder probe = new ProcessBuilder("/usr/bin/env");
    probe.command().addAll(AS_OWNER);
    probe.command().addAll(List.of("test", "-x", Build.JAVA.toString()));
    probe.environment().clear();
    return probe.start().waitFor() == 0;
  }

  /** The store is as supercode leaves it: with no lock yet, and nothing archived. */
  @BeforeEach
  void createTheOwnersStore(@TempDir Path folder) throws Exception {
    lab = new Lab(folder);
    store = Files.createDirectories(NativeStore.atDefault(lab.environment).folder());
    for (String name : List.of("a", "b")) {
      Files.setPosixFilePermissions(
          Files.writeString(store.resolve(name + ".meta.json"), "{\"title\":\"old\"}"),
          PosixFilePermissions.fromString("rw-------"));
      Files.writeString(store.resolve(name + ".jsonl"), NativeMessage.user("hello").toJson());
    }
    jar = Files.copy(Build.TODAY.jar(), folder.resolve("cli.jar"));
    chown(OWNER, folder);
  }

  private void chown(String user, Path tree) throws Exception {
    lab.run(Path.of("/usr/bin/env"), "chown", "-R", user, tree.toString()).succeeded();
  }

  private Lab.Run cli(List<String> user, String... arguments) throws Exception {
    List<String> words = new ArrayList<>(user);
    words.addAll(Build.java(lab, "-jar", jar.toString()));
    words.addAll(List.of(arguments));
    return lab.run(Path.of("/usr/bin/env"), words.toArray(String[]::new));
  }

  private static List<Path> notTheOwners(Path tree) throws IOException {
    List<Path> others = new ArrayList<>();
    try (Stream<Path> files = Files.walk(tree)) {
      for (Path file : files.toList()) {
        if (!Files.getOwner(file).getName().equals(OWNER)) {
          others.add(file);
        }
      }
    }
    return others;
  }

  @Test
  void theOwnerGoesOnAfterAChangeMadeAsRoot() throws Exception {
    cli(List.of(), "rename", "supercode", "a", "by root").succeeded();
    cli(List.of(), "archive", "supercode", "a").succeeded();

    cli(AS_OWNER, "archive", "supercode", "b").succeeded();
    assertThat(
            cli(AS_OWNER, "--json", "unarchive", "supercode", "a")
                .succeeded()
                .json()
                .at("/row/title")
                .asText())
        .isEqualTo("by root");
    assertThat(notTheOwners(store)).isEmpty();
  }

  @Test
  void aStoreThatRootBeginsInSomeonesHomeIsTheirs() throws Exception {
    NativeStore fresh = NativeStore.at(lab.home.resolve("new/store"));

    fresh.save(fresh.create("Title"), List.of(NativeMessage.user("hello")));

    assertThat(notTheOwners(lab.home.resolve("new"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {".session-control", ".session-control/lock", "archived"})
  void aPartThatIsRootsIsNamedWithTheCommandThatMendsIt(String part) throws Exception {
    cli(AS_OWNER, "archive", "supercode", "a").succeeded();
    chown("root", store.resolve(part));

    Lab.Run refused = cli(AS_OWNER, "archive", "supercode", "b");

    assertThat(refused.exitCode()).isEqualTo(1);
    assertThat(refused.err())
        .contains(
            store.resolve(part) + ": permission denied", "`chown -R " + OWNER + " " + store + "`");
    chown(OWNER, store);
    cli(AS_OWNER, "archive", "supercode", "b").succeeded();
  }
}
