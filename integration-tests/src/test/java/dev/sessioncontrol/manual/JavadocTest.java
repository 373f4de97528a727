package dev.sessioncontrol.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds every type and method of the API to having Javadoc, but for plain getters and overrides.
 */
class JavadocTest {
  private static final Pattern PLAIN_GETTER =
      Pattern.compile("\\{\\s*return ([\\w.]+|Optional\\.ofNullable\\([\\w.]+\\));\\s*}");

  @Test
  void theApiSaysWhatItDoes() throws IOException {
    List<Path> sources = apiSources();

    assertThat(sources).anyMatch(file -> file.endsWith("SessionControl.java"));
    assertThat(undocumented(sources)).isEmpty();
  }

  @Test
  void whatLacksWordsIsFound(@TempDir Path folder) throws IOException {
    String source =
        """
        /** Words. */
        public class A {
          public A() {}
          public int getter() { return fields.size; }
          public int sum() { return a + b; }
          /** @since 0.2.0 */
          protected void tagOnly() {}
          /** Words. */
          public void told() {}
          @Override public String toString() { return "A" + a; }
          void hidden() {}
          public interface B { int size(); }
          static class C { public void unreachable() {} }
        }
        """;

    assertThat(undocumented(List.of(Files.writeString(folder.resolve("A.java"), source))))
        .containsExactly("A.<init>", "A.sum", "A.tagOnly", "A.B", "A.B.size");
  }

  private static List<Path> apiSources() throws IOException {
    List<Path> sources = new ArrayList<>();
    for (String top :
        List.of("session-control-api", "session-control-core", "adapters", "extensions")) {
      try (Stream<Path> mains =
          Files.find(
              Manual.ROOT.resolve(top), 4, (folder, any) -> folder.endsWith("src/main/java"))) {
        for (Path main : mains.toList()) {
          try (Stream<Path> files = Files.walk(main)) {
            files.filter(file -> isApi(main.relativize(file))).forEach(sources::add);
          }
        }
      }
    }
    return sources;
  }

  private static boolean isApi(Path file) {
    return file.toString().endsWith(".java") && !file.toString().contains("internal");
  }

  private static List<String> undocumented(List<Path> sources) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    List<String> lacking = new ArrayList<>();
    try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
      JavacTask task =
          (JavacTask)
              compiler.getTask(
                  null,
                  files,
                  null,
                  List.of("-proc:none"),
                  null,
                  files.getJavaFileObjectsFromPaths(sources));
      Trees trees = Trees.instance(task);
      for (CompilationUnitTree unit : task.parse()) {
        check(trees, new TreePath(unit), unit.getTypeDecls(), "", lacking);
      }
    }
    return lacking;
  }

  private static void check(
      Trees trees,
      TreePath owner,
      List<? extends Tree> members,
      String prefix,
      List<String> lacking) {
    for (Tree member : members) {
      TreePath path = new TreePath(owner, member);
      if (member instanceof ClassTree type && isVisible(type.getModifiers(), owner)) {
        if (!hasWords(trees.getDocComment(path))) {
          lacking.add(prefix + type.getSimpleName());
        }
        check(trees, path, type.getMembers(), prefix + type.getSimpleName() + ".", lacking);
      } else if (member instanceof MethodTree method
          && isVisible(method.getModifiers(), owner)
          && !speaksForItself(method)
          && !hasWords(trees.getDocComment(path))) {
        lacking.add(prefix + method.getName());
      }
    }
  }

  private static boolean isVisible(ModifiersTree modifiers, TreePath owner) {
    Set<Modifier> flags = modifiers.getFlags();
    return owner.getLeaf().getKind() == Tree.Kind.INTERFACE
        ? !flags.contains(Modifier.PRIVATE)
        : flags.contains(Modifier.PUBLIC) || flags.contains(Modifier.PROTECTED);
  }

  /** An override inherits its Javadoc. */
  private static boolean speaksForItself(MethodTree method) {
    BlockTree body = method.getBody();
    return method.getModifiers().toString().contains("@Override")
        || (method.getParameters().isEmpty()
            && body != null
            && PLAIN_GETTER.matcher(body.toString()).matches());
  }

  private static boolean hasWords(@Nullable String comment) {
    return comment != null && !comment.isBlank() && !comment.strip().startsWith("@");
  }
}
