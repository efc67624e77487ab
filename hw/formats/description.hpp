// formats.toml and configurations.toml as the generator holds them.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace weir::formats {

struct Enum {
  std::string name, prefix, doc;
  std::vector<std::string> values;
};

struct Field {
  std::string name, doc;
  std::string sizing;  // bits, type, index, count or mask
  std::string argument;
};

struct Struct {
  std::string name, doc;
  std::vector<Field> fields;
};

struct CustomOperator {
  std::string module;
  unsigned bits, latency;
};

struct Configuration {
  std::string name;
  std::map<std::string, int> parameters;
  std::vector<std::string> operators, types;
  std::vector<CustomOperator> custom;  // their codes follow those of the enum

  void derive();  // the parameters that follow from the others
};

struct Description {
  std::vector<Enum> enums;
  std::vector<Struct> structs;
  std::vector<Configuration> configurations;

  [[nodiscard]] const Enum* find_enum(const std::string& name) const;
  [[nodiscard]] int width(const Field& field, const Configuration& configuration) const;
  [[nodiscard]] int width(const std::string& type, const Configuration& configuration) const;

  // One bit for each of `chosen`, at its place in the enum.
  [[nodiscard]] unsigned mask(const std::string& enum_name, const std::vector<std::string>& chosen) const;
};

Description read_formats(const std::string& formats_file);  // with no configurations
Description read_description(const std::string& formats_file, const std::string& configurations_file);

std::string camel_case(const std::string& snake_case);

// The structs and enums for C++, which are the same for every configuration.
std::string cpp_types(const Description& description);

// Their conversion to and from the bits of one configuration.
std::string cpp_packing(const Description& description, const Configuration& configuration);

std::string systemverilog_struct(const Description& description, const Struct& type,
                                 const Configuration& configuration);
std::string systemverilog_package(const Description& description, const Configuration& configuration);

}  // namespace weir::formats
