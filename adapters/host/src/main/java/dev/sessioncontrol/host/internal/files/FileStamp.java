package dev.sessioncontrol.host.internal.files;

import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/**
 * What tells that a file is as it was, without reading it.
 *
 * @param identity null where the file system gives its files no keys
 */
public record FileStamp(long size, FileTime modified, @Nullable Object identity) {
  public static FileStamp of(BasicFileAttributes file) {
    return new FileStamp(file.size(), file.lastModifiedTime(), file.fileKey());
  }
}
