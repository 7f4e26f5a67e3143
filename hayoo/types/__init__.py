"""Type trees and how they match. It knows no language, and nothing of pages or indexes."""
