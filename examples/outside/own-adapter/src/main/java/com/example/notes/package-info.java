/** An adapter for Notes, a made-up harness whose command is {@code bin/notes}. */
@NullMarked
package com.example.notes;

import org.jspecify.annotations.NullMarked;
